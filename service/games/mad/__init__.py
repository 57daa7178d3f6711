"""MAD: place cards on the Core, and avoid a Criticality."""
