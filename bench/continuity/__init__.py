"""Does memory let an agent carry on? Scenarios, systems and one scorer for them all."""
