"""Who counts as one visitor, where a limit goes by IP address."""

import ipaddress


def network_of(host: str) -> str:
    """One IPv6 subscriber has a whole network."""
    try:
        address = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        # A proxy may pass on anything, such as "unknown".
        return host
    if isinstance(address, ipaddress.IPv4Address) or address.ipv4_mapped:
        return host
    return str(ipaddress.ip_network((address, 64), strict=False))
