// Textbook Newton in JavaScript, for `purelr conform`.
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

function solve({ X, y, weights, offset, intercept, l1, l2 }) {
  if (l1) return { unsupported: "l1" };
  const rows = X.map((row) => (intercept ? [1, ...row] : row));
  const size = rows[0].length;
  let params = Array(size).fill(0);
  for (let iteration = 0; iteration < 50; iteration++) {
    // Each line holds a row of the Hessian, then that entry of the gradient.
    const lines = params.map((value, j) => {
      const line = Array(size + 1).fill(0);
      if (j > 0 || !intercept) [line[j], line[size]] = [l2, l2 * value];
      return line;
    });
    rows.forEach((row, i) => {
      const p = 1 / (1 + Math.exp(-offset[i] - dot(row, params)));
      const terms = [...row.map((x) => x * p * (1 - p)), p - y[i]];
      row.forEach((x, j) => terms.forEach((term, k) => (lines[j][k] += weights[i] * x * term)));
    });
    const diagonal = lines.map((line, j) => line[j]);
    for (let j = 0; j < size; j++) {
      if (!(lines[j][j] > 1e-14 * diagonal[j])) {
        return { verdict: iteration ? "not_converged" : "rank_deficient" };
      }
      const pivot = lines[j].map((x) => x / lines[j][j]);
      lines.forEach((line, k) => {
        lines[k] = k === j ? pivot : line.map((x, m) => x - line[j] * pivot[m]);
      });
    }
    const step = lines.map((line) => line[size]);
    params = params.map((value, j) => value - step[j]);
    if (rows.every((row) => Math.abs(dot(row, step)) < 1e-8)) return { params };
  }
  return { verdict: "not_converged" };
}

require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(solve(JSON.parse(line)))));
