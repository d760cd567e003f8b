"""One module for each platform, named as its channel is."""
