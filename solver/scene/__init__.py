"""What a user sets up and saves, the examples, and the geometry of the plane that is shown."""
