import { imageTask } from '../../../tasks/images/image.ts';
import { visionTask } from '../../../tasks/images/vision.ts';
import type { Define } from '../../command.ts';
import { repeatable } from '../../options.ts';
import { addOutputOptions, runTask } from './shared.ts';

export const defineVision: Define = (command) => {
  command.argument('<question>', 'what to find out').argument('<images...>', 'PNG, JPEG, GIF or WebP files');
  runTask(addOutputOptions(command), visionTask, ([question, ...images]) => ({ question, images }));
};

export const defineImage: Define = (command) => {
  command
    .argument('<description>', 'what the image should show')
    .addOption(repeatable('--reference <image>', 'a local image to start from or to match'));
  runTask(addOutputOptions(command, 'the image'), imageTask, ([description]) => ({ description }));
};
