// A turn gains the property `detail`: what its log shows besides its words, as JSON.
// A property needs no schema. The new number keeps an older Grove, which would drop it, away.
