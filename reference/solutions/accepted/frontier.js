// The set of cells on which the token can be after each roll, until it holds the finish.
const numbers = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);
const leadsTo = new Map();
for (let index = 2; index < numbers.length; index += 2) {
  leadsTo.set(numbers[index], numbers[index + 1]);
}

let cells = new Set([1]);
let rolls = 0;
for (; !cells.has(100); rolls++) {
  const landings = [...cells].flatMap((cell) => [1, 2, 3, 4, 5, 6].map((face) => cell + face));
  cells = new Set(landings.filter((cell) => cell <= 100).map((cell) => leadsTo.get(cell) ?? cell));
}
console.log(rolls);
