export { proveFix } from './fix.ts';
export { keepAssertionsLive } from './guarded.ts';
export { passHoldout } from './holdout.ts';
export { passOldChecks } from './old-checks.ts';
export { proveSeen } from './seen.ts';
