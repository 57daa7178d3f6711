"""Cold War, Hot Nukes: build in secret, and lead when the world ends in peace or in war."""
