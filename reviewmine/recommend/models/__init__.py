"""The single models. Each is a frozen record of arrays, with the function that fits it."""
