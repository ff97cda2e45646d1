// Ask a running service from Node.js.
//   npm install @grpc/grpc-js @grpc/proto-loader
//   node examples/client.mjs [HOST:PORT]
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import loader from "@grpc/proto-loader";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const protos = loader.loadSync("oracle/v1/service.proto", {
  includeDirs: [beside("../protos")],
  enums: String,
  longs: Number,
  defaults: true,
});
const { OracleService } = grpc.loadPackageDefinition(protos).oracle.v1;
const client = new OracleService(process.argv[2] ?? "127.0.0.1:50051", grpc.credentials.createInsecure());
const [solve, classify] = [client.solve, client.classify].map((call) => promisify(call.bind(client)));
const file = (name) => ({ name, data: readFileSync(beside(name)) });

// One question, under an id that the server's log will show.
const metadata = new grpc.Metadata();
metadata.set("x-request-id", randomUUID());
const { answer } = await solve({ concept: { file: file("picnic.csv") } }, metadata);
console.log(`${answer.name} needs degree ${answer.degree}`);

// New rows. The server evaluates the answer exactly, which doubles cannot always do.
const points = {
  columns: ["sky", "wind", "company"],
  rows: [{ values: ["clear", "gusty", "friends"] }, { values: ["snow", "calm", "alone"] }],
};
const { classes, predictions } = await classify({ answer, points });
for (const { line, predicted, probabilities, error } of predictions) {
  const probability = probabilities[classes.indexOf(predicted)];
  console.log(`row ${line}: ${error || `${predicted}, with probability ${probability.toFixed(2)}`}`);
}

// A file of many concepts. Answers come as they finish.
for await (const { answers } of client.solveFile({ file: file("adder.pla"), options: { detail: "DETAIL_DEGREE" } })) {
  for (const { name, degree, message } of answers) console.log(`${name}: ${message ?? `degree ${degree}`}`);
}
client.close();
