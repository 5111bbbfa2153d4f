import { signal } from "@preact/signals";
import { render } from "preact";
import { news } from "./api/act";
import { borrowToken, call, redeemTicket, route, token } from "./api/client";
import { refresh } from "./api/load";
import type { Schema, Visitor } from "./api/types";
import { App } from "./frame/App";
import { fontsReady } from "./map/lettering";
import { Blank, Trouble } from "./parts/notices";
import { schema, visitor } from "./state/setting";
import { setZone } from "./time";

const trouble = signal<string | undefined>(undefined);

async function signIn(): Promise<void> {
  const note = (error: Error) => void (trouble.value = error.message);
  trouble.value = undefined;
  await redeemTicket().catch(note);
  const refusal = trouble.value;
  if (!token.value && !refusal) await borrowToken();
  if (token.value) await introduce().catch(note);
  if (refusal && visitor.value)
    news.value = { text: `${refusal} This tab is signed in as before.`, bad: true };
}

async function introduce(): Promise<void> {
  const [who, types] = await Promise.all([
    call<Visitor>(route("viewer/visitor")),
    call<Schema>(route("schema")),
    fontsReady(),
  ]);
  setZone(who.timezone);
  schema.value = types;
  visitor.value = who;
  trouble.value = undefined;
  refresh();
}

function Page() {
  const isSignedIn = Boolean(token.value && visitor.value);
  // A visit that ends only hides its page, so that what was typed is there after signing in again.
  return (
    <>
      {visitor.value && <App hidden={!isSignedIn} />}
      {!isSignedIn && <SignedOut />}
    </>
  );
}

function SignedOut() {
  return (
    <main class="signed-out">
      <img src="icon.svg" alt="" width={44} height={44} />
      <Blank title="Sign in from your terminal">
        <p>This command gives a link that opens the viewer:</p>
        <pre>grove view</pre>
        <p>
          A link works once. A visit ends when you close its tabs, after 12 hours, or when the
          daemon stops.
        </p>
        {visitor.value && <p>Then come back to this tab: your page is as you left it.</p>}
        <Trouble error={trouble.value} />
        {token.value && <button onClick={signIn}>Try again</button>}
      </Blank>
    </main>
  );
}

// A new link pasted into this tab differs only in its fragment, so the page does not load again.
addEventListener("hashchange", signIn);
addEventListener("focus", () => visitor.value && !token.value && signIn());
await signIn();
render(<Page />, document.body);
