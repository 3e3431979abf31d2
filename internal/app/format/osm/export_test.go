package osm

var HeldChunks = &heldChunks
