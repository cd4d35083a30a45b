/** What a confined command may reach. Unless named here, the system is readable and people's files are hidden. */
export interface SandboxPolicy {
  writable: string[];
  /** Kept visible inside a hidden folder, or kept read-only inside a writable one. Missing paths are passed over. */
  readable?: string[];
  hidden?: string[];
  network: Network;
  /** The folder that commands work in. They see it at `pathInside(workspace)`. */
  workspace?: string;
  /** Files and folders to show, read-only, as the workspace's neighbours. Only Linux can. */
  beside?: string[];
  /** Variables passed on although they look like secrets. A trailing `*` matches any ending. */
  passEnv?: string[];
  /** Gives the command the tokens in the user's package settings. Otherwise it gets the settings without them. */
  packageSettings?: boolean;
  /** Addresses of servers that the user has configured, which `internet` reaches even on this machine. */
  registries?: string[];
  home?: HomeLayers;
  /** The repository's Git LFS folder, if it exists. Even `git status` writes there, so the command gets a stand-in. */
  lfsStore?: string;
  /** A folder that the caller has begun to fill, to be the command's home. It is seen at `homeInside(folder)`. */
  homeFolder?: string;
}

/** Every command has a private home. These folders, whose contents are the sandbox's affair, make it last. */
export interface HomeLayers {
  /** What earlier commands kept, lowest first. Credentials that they left are deleted; nothing else changes. */
  layers: string[];
  /** Where this command's writes stay. Without it they are thrown away. */
  keep?: string;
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
