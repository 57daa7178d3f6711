"""Running a site: backups, keys, logging, metrics and checks of the settings."""
