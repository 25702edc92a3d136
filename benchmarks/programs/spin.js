// Works between turns of the event loop.
const milliseconds = Number(require("fs").readFileSync(0, "utf8"));
const used = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

function turn() {
  const until = Math.min(used() + 20, milliseconds);
  while (used() < until);
  if (until < milliseconds) setImmediate(turn);
  else console.log("done");
}
turn();
