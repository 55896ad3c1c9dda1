"""One reader for each kind of source. A figure or web page is read into what a capture stores."""
