"""One reader for each kind of source. A figure or web page is read into the geometry that a capture stores."""
