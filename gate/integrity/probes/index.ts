export { withInlineTests } from './inline-tests.ts';
export { type NewTest, newTests } from './new-tests.ts';
export { signalsIn, withTraps } from './traps.ts';
