description: A label is cut off.
sources: [settings.html]
