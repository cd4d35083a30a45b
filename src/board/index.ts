export { renderBoard } from './board.ts';
export { renderCard } from './card.ts';
export type { BoardRow } from './row.ts';
