"""The default model: two small networks that weigh what the single models say."""
