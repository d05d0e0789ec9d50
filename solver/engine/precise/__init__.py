"""Goes on in as many bits as it takes, where double precision has run out."""
