function sum(values) {
  let total = 0;
  for (let i = 0; i < values.length; i++)
    if (values[i] & 3) total ^= values[i];
  return total;
}

const values = Int32Array.from({length: 10000}, (_, i) => i);
let result = 0;
for (let round = 0; round < 3000; round++) result += sum(values);
console.log(result);
