/** How every sandbox on Linux begins. It is the part that a kernel or a container may refuse. */
export const ISOLATION = [
  ...['bwrap', '--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
];
