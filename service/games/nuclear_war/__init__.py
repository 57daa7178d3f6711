"""Nuclear War: win the world's people by propaganda, or outlast them."""
