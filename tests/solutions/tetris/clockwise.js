// Wrong: turns the pieces clockwise.
const path = process.platform === "win32" ? "input.txt" : "/dev/stdin";
const data = require("fs").readFileSync(path, "utf8").trim().split(/\s+/).map(Number);
const shapes = ["", "x. xx .x", ".x xx x.", "x. x. xx", ".x .x xx", "xx xx", "x x x x", ".x. xxx"];
let at = 0;
const out = [];
for (let tc = 1, games = data[at++]; tc <= games; tc++) {
  const w = data[at++], h = data[at++], n = data[at++];
  let field = [];
  let over = false;
  for (let k = 0; k < n; k++) {
    const t = data[at++], r = data[at++], x = data[at++];
    if (over) continue;
    let rows = shapes[t].split(" ").map((row) => [...row]);
    for (let i = 0; i < r; i++) rows = rows[0].map((_, j) => rows.map((row) => row[j]).reverse());
    const cells = rows.reverse().flatMap((row, i) => row.flatMap((c, j) => (c === "x" ? [[i, x + j]] : [])));
    let y = field.length;
    while (y > 0 && cells.every(([i, j]) => field[y - 1 + i]?.[j] !== "x")) y--;
    while (field.length < y + rows.length) field.push(Array(w).fill("."));
    for (const [i, j] of cells) field[y + i][j] = "x";
    over = field.length > h;
    field = field.filter((row) => row.includes("."));
  }
  out.push(`Case #${tc}:`);
  if (over) out.push("Game Over!");
  else for (let i = h - 1; i >= 0; i--) out.push(field[i] ? field[i].join("") : ".".repeat(w));
}
console.log(out.join("\n"));
