"""From the words of an amendment to typed directives."""
