import { runDemo } from '../../../../proof-demo/demo.ts';
import { renderClosing, renderOpening, renderScene } from '../../../../proof-demo/render.ts';
import { type Define, finish } from '../../command.ts';
import { interruptSignal } from '../../interrupt.ts';
import { sandboxOption } from '../../options.ts';

export const define: Define = (command) => {
  command
    .addOption(sandboxOption('confine the worker and the tests (default: on, where a sandbox can start)'))
    .action(async ({ sandbox, json }: { sandbox?: 'on' | 'off'; json?: boolean }) => {
      const print = (text: string): void => void (json || process.stdout.write(`${text}\n`));
      const result = await runDemo({
        sandbox,
        signal: interruptSignal(),
        onStart: (mode) => print(renderOpening(mode)),
        onScene: (scene, number) => print(renderScene(scene, number)),
      });
      finish(command, result, renderClosing);
    });
};
