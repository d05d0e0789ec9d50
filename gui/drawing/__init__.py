"""The canvas that every picture is painted on, and its map between the plane and pixels."""
