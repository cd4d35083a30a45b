/** What a confined command may reach. Unless named here, the machine is readable and nothing is writable. */
export interface SandboxPolicy {
  writable: string[];
  /** Kept visible inside a hidden folder, or kept read-only inside a writable one. Missing paths are passed over. */
  readable?: string[];
  hidden?: string[];
  network: Network;
  /** The folder that commands work in. They see it at `pathInside(workspace)`. */
  workspace?: string;
  /** Variables passed on although they look like secrets. A trailing `*` matches any ending. */
  passEnv?: string[];
  /** Lets the command read package-manager settings and the tokens that they refer to. */
  packageSettings?: boolean;
  /**
   * A home folder that outlives the command, for what setup downloads. With `write` it is the command's home;
   * with `read` the command gets a throwaway home that looks through to it.
   */
  setupHome?: { path: string; access: 'read' | 'write'; below?: string };
  home?: { layers: string[]; keep?: string };
  registries?: string[];
  beside?: string[];
  /** The repository's Git LFS folder, if it exists. Even `git status` writes there, so the command gets a stand-in. */
  lfsStore?: string;
  /** Leaves HOME alone, for a program whose sign-in lives there. Toolchain caches are still redirected. */
  keepHome?: boolean;
}

/** `false` is a loopback of the command's own, `internet` adds the world beyond this machine, and `true` is all. */
export type Network = boolean | 'internet';

export type Access = 'read' | 'write' | 'hide';

/** One rule of a resolved policy. Rules are ordered, and a later one overrides those before it. */
export interface Rule {
  path: string;
  access: Access;
  isFolder: boolean;
}

export interface Confinement {
  rules: Rule[];
  network: Network;
  /** A private folder that holds `tmp/` and an empty file, `blank`. */
  scratch: string;
}
