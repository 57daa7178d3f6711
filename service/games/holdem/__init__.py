"""Nuclear Annihilation Hold'em: win at poker, and talk the bunkers into launching or disarming."""
