import ipaddr from 'ipaddr.js';

/** An interface of this machine, as `os.networkInterfaces` gives it. */
export type Interfaces = Record<string, { address: string; cidr: string | null }[] | undefined>;

export interface Destination {
  /** A name, or an address without brackets. */
  host: string;
  port: number;
}

/** The networks of this machine's containers and virtual machines. */
const GUEST_NETWORK = /^(docker|br-|virbr|vmnet|vboxnet|podman|cni|lx[cd]br|incusbr|mpqemubr|flannel|cali|veth)/;
const NEVER = new Set(['loopback', 'unspecified', 'linkLocal', 'multicast', 'broadcast']);
/** Where two clouds hand out the machine's credentials. The others use a link-local address. */
const METADATA = new Set(['100.100.100.200', 'fd00:ec2::254']);
const THIS_MACHINE = /(^|\.)localhost$|^(host|gateway)\.(docker|containers|lima|orb)\.internal$/;
const WEB_PORTS = [80, 443];
const INTRANET = new Set(['private', 'uniqueLocal', 'carrierGradeNat']);
/** Public services that a company may serve from a private address, as a mirror or a private endpoint. */
const PUBLIC_SERVICE =
  /(^|\.)((google|googleapis|googleusercontent|github|githubusercontent|yarnpkg)\.com|(npmjs|pypi|pythonhosted|golang|maven|maven\.apache|gradle|rust-lang)\.org|crates\.io)$/;

/** Why a command may not connect to a destination whose host has these addresses. */
export function refusalOf(
  { host, port }: Destination,
  addresses: string[],
  interfaces: Interfaces,
): string | undefined {
  const name = host.toLowerCase().replace(/\.$/, '');
  if (THIS_MACHINE.test(name)) return 'is on this machine';
  for (const text of addresses) {
    const address = ipaddr.process(text);
    const range = address.range();
    if (NEVER.has(range) || METADATA.has(address.toString()) || isOurs(address, interfaces))
      return 'is on this machine';
    if (INTRANET.has(range) && !PUBLIC_SERVICE.test(name)) return 'is on a private network';
    // A VPN or a transparent proxy may give every public name a reserved address.
    if (range !== 'unicast' && (ipaddr.isValid(host) || !WEB_PORTS.includes(port))) return 'is on a private network';
  }
  return undefined;
}

function isOurs(address: ipaddr.IPv4 | ipaddr.IPv6, interfaces: Interfaces): boolean {
  return Object.entries(interfaces).some(([name, entries = []]) =>
    entries.some(({ address: own, cidr }) =>
      GUEST_NETWORK.test(name) && cidr
        ? isInRange(address.toString(), cidr)
        : ipaddr.process(own).toString() === address.toString(),
    ),
  );
}

export function isInRange(host: string, cidr: string): boolean {
  if (!ipaddr.isValid(host) || !ipaddr.isValidCIDR(cidr)) return false;
  const [address, range] = [ipaddr.process(host), ipaddr.parseCIDR(cidr)];
  return address.kind() === range[0].kind() && address.match(range);
}

export function isLoopback(host: string): boolean {
  return (
    host === 'localhost' || (ipaddr.isValid(host) && ['loopback', 'unspecified'].includes(ipaddr.process(host).range()))
  );
}

export function destinationOf(address: string): Destination | undefined {
  if (!URL.canParse(address)) return undefined;
  const { hostname, port, protocol } = new URL(address);
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port) || (protocol === 'https:' ? 443 : 80) };
}

export function authorityOf({ host, port }: Destination): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}
