// Builds ../grove/server/viewer/static. With --check, fails if what is there differs from a fresh build.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const TARGET = "../grove/server/viewer/static";

const { outputFiles, metafile } = await build({
  entryPoints: { viewer: "src/main.tsx", styles: "styles/index.css" },
  outdir: TARGET,
  assetNames: "[name]",
  loader: { ".woff2": "file" },
  target: ["chrome123", "firefox120", "safari17.5"],
  format: "esm",
  bundle: true,
  minify: true,
  metafile: true,
  write: false,
});

function licence(name) {
  const folder = join("node_modules", name);
  const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `== ${name} ${version} ==\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? [],
);
const files = new Map([
  ...outputFiles.map((file) => [basename(file.path), Buffer.from(file.contents)]),
  ...readdirSync("public").map((name) => [name, readFileSync(join("public", name))]),
  ["licences.txt", Buffer.from([...new Set(bundled)].sort().map(licence).join("\n"))],
]);

if (process.argv.includes("--check")) {
  const present = readdirSync(TARGET);
  const stale = [...new Set([...present, ...files.keys()])].filter(
    (name) => !present.includes(name) || !files.get(name)?.equals(readFileSync(join(TARGET, name))),
  );
  if (stale.length) {
    console.error(`Not built from this source: ${stale.join(", ")}. Run \`npm run build\`.`);
    process.exit(1);
  }
} else {
  mkdirSync(TARGET, { recursive: true });
  for (const name of readdirSync(TARGET)) if (!files.has(name)) rmSync(join(TARGET, name));
  for (const [name, contents] of files) writeFileSync(join(TARGET, name), contents);
}
