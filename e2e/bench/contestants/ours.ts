import * as tf from "@tensorflow/tfjs-core";
import { DeviceWeights, type WeightTensors } from "../../../src/compute/device-weights";
import { evaluate } from "../../../src/compute/evaluate";
import { l1Loss } from "../../../src/compute/losses";
import { openNodeEngine } from "../../../src/compute/open-engine-node";
import { Optimizer } from "../../../src/compute/optimizer";
import { listParameters, outputsOf } from "../../../src/models/parameters";
import { relativisticLoss } from "../../../src/training/objective";
import { ADAM, ADVERSARIAL_WEIGHT, type Job, type Runner } from "../job";

export async function prepare({ work, backend, input, target, ...networks }: Job): Promise<Runner> {
  const engine = await openNodeEngine(backend);
  const [x, y, image] = [input, target, target].map(({ values }) => engine.allocate(values.length));
  const loss = engine.allocate(1);

  function onDevice({ network, weights }, output: string) {
    const stored = new DeviceWeights(engine, listParameters(outputsOf(network)));
    stored.write(weights);
    return {
      weights: stored,
      optimizer:
        work === "infer" ? undefined : new Optimizer(engine, stored, { ...ADAM, muon: [], clip: 0, ema: 0 }),
      apply: (picture: tf.Tensor4D, tensors: WeightTensors = stored.load()) =>
        evaluate([network.outputs[output]], new Map([[network.input, picture]]), tensors)[0],
    };
  }
  const generator = onDevice(networks.generator, "image");
  const judge = networks.discriminator && onDevice(networks.discriminator, "logit");

  const generatorLoss = (tensors: WeightTensors): tf.Scalar => {
    const [fake, real] = [generator.apply(x.load(input.shape), tensors), y.load<tf.Tensor4D>(target.shape)];
    if (!judge) return l1Loss(fake, real);
    image.store(fake);
    return tf.add(
      l1Loss(fake, real),
      tf.mul(relativisticLoss(judge.apply(fake), judge.apply(real)), ADVERSARIAL_WEIGHT),
    );
  };
  const optimizers = [generator.optimizer, judge?.optimizer].filter(Boolean);
  const infer = () => image.store(generator.apply(x.load(input.shape)));
  const train = () => {
    loss.store(generator.optimizer.backward(generatorLoss));
    judge?.optimizer.backward((tensors) => {
      const [real, fake] = [y, image].map((array) => judge.apply(array.load(target.shape), tensors));
      return relativisticLoss(real, fake);
    });
    for (const optimizer of optimizers) optimizer.update();
  };
  const program = await engine.compile(work === "infer" ? infer : train);

  let [step, issueMilliseconds] = [0, Number.POSITIVE_INFINITY];
  return {
    run() {
      const start = performance.now();
      x.write(input.values);
      if (work !== "infer") y.write(target.values);
      step++;
      for (const optimizer of optimizers) optimizer.setStep({ step, adamRate: ADAM.rate, muonRate: 0 });
      program.run();
      issueMilliseconds = Math.min(issueMilliseconds, performance.now() - start);
      return (work === "infer" ? image : loss).read();
    },
    facts: () =>
      backend === "webgpu"
        ? { bytes: engine.memory().bytes, dispatches: program.dispatches, issueMilliseconds }
        : {},
  };
}
