// The matrix product of the model in the browser, in AssemblyScript: out = x @ weights.T.
// Weights have 8 bits and a scale for each output. Each row of x is rounded to 16 bits, with a
// scale of its own. The sums are integers, so a row gets the same bits in any pass on any device.
// `inputs` is a multiple of 8, and at most 2,048 so that no sum overflows. `outputs` is even.

const ROWS_AT_ONCE = 4; // with two outputs each, as many sums as the registers hold

// All but the last three arguments are addresses. `scratch` has room for a copy of x.
export function product(
  weights: usize,
  scales: usize,
  x: usize,
  scratch: usize,
  out: usize,
  rows: i32,
  inputs: i32,
  outputs: i32,
): void {
  const rowScales = scratch + 2 * rows * inputs;
  for (let row = 0; row < rows; row++) {
    const scale = rounded(x + 4 * row * inputs, scratch + 2 * row * inputs, inputs);
    store<f32>(rowScales + 4 * row, scale);
  }
  for (let output = 0; output < outputs / 2; output++) {
    const w = weights + output * inputs;
    for (let row = 0; row < rows; row += ROWS_AT_ONCE) {
      const from = scratch + 2 * row * inputs;
      const to = out + 4 * (row * outputs + output);
      // Each call is compiled for its own number of rows.
      const left = rows - row;
      if (left === 1) tile(1, w, from, to, inputs, outputs);
      else if (left === 2) tile(2, w, from, to, inputs, outputs);
      else if (left === 3) tile(3, w, from, to, inputs, outputs);
      else tile(4, w, from, to, inputs, outputs);
    }
  }
  for (let row = 0; row < rows; row++) {
    const scale = load<f32>(rowScales + 4 * row);
    for (let output = 0; output < outputs; output++) {
      const at = out + 4 * (row * outputs + output);
      store<f32>(at, load<f32>(at) * load<f32>(scales + 4 * output) * scale);
    }
  }
}

// Writes a row in 16 bits, and returns its scale. A NaN comes out in the scale.
function rounded(from: usize, to: usize, count: i32): f32 {
  let largest: f32 = 1e-20;
  for (let i = 0; i < count; i++) largest = max(largest, abs(load<f32>(from + 4 * i)));
  const factor = f32x4.splat(32767 / largest);
  for (let i = 0; i < count; i += 8) {
    const low = f32x4.nearest(f32x4.mul(v128.load(from + 4 * i), factor));
    const high = f32x4.nearest(f32x4.mul(v128.load(from + 4 * i, 16), factor));
    const both = i16x8.narrow_i32x4_s(i32x4.trunc_sat_f32x4_s(low), i32x4.trunc_sat_f32x4_s(high));
    v128.store(to + 2 * i, both);
  }
  return largest / 32767;
}

// Two outputs of up to four rows. Each weight is read once for all the rows. The outputs are half
// the matrix apart, so that each reads straight through memory, which the processor can foresee.
@inline
function tile(rows: i32, w: usize, x: usize, out: usize, inputs: i32, outputs: i32): void {
  const half = outputs / 2;
  const apart = half * inputs;
  const zero = i32x4.splat(0);
  let a0 = zero, a1 = zero, a2 = zero, a3 = zero;
  let b0 = zero, b1 = zero, b2 = zero, b3 = zero;
  for (const end = w + inputs; w < end; w += 8, x += 16) {
    const a = v128.load8x8_s(w);
    const b = v128.load8x8_s(w + apart);
    let row = v128.load(x);
    a0 = dotted(a0, a, row);
    b0 = dotted(b0, b, row);
    if (rows > 1) {
      row = v128.load(x + 2 * inputs);
      a1 = dotted(a1, a, row);
      b1 = dotted(b1, b, row);
    }
    if (rows > 2) {
      row = v128.load(x + 4 * inputs);
      a2 = dotted(a2, a, row);
      b2 = dotted(b2, b, row);
    }
    if (rows > 3) {
      row = v128.load(x + 6 * inputs);
      a3 = dotted(a3, a, row);
      b3 = dotted(b3, b, row);
    }
  }
  storeSums(out, half, a0, b0);
  if (rows > 1) storeSums(out + 4 * outputs, half, a1, b1);
  if (rows > 2) storeSums(out + 8 * outputs, half, a2, b2);
  if (rows > 3) storeSums(out + 12 * outputs, half, a3, b3);
}

@inline
function dotted(sums: v128, weights: v128, row: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(weights, row));
}

// Adds up the four lanes of each, in a fixed order.
@inline
function storeSums(at: usize, apart: i32, first: v128, second: v128): void {
  const a = f32x4.convert_i32x4_s(first);
  const b = f32x4.convert_i32x4_s(second);
  const halves = f32x4.add(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(a, b, 2, 6, 3, 7));
  const sums = f32x4.add(halves, f32x4.shuffle(halves, halves, 2, 3, 0, 1));
  v128.store32_lane(at, sums, 0);
  v128.store32_lane(at + 4 * apart, sums, 1);
}
