"""A quick, deterministic embedder for tests: texts that share words are near each other."""

import re
import zlib

import numpy as np

WIDTH = 384


class FakeEmbedder:
    def __init__(self, name="hashed-words"):
        self.name = name
        self.embedded = []

    def embed_passages(self, texts):
        self.embedded.extend(texts)
        return self.embed_questions(texts)

    def embed_questions(self, texts):
        vectors = np.zeros((len(texts), WIDTH), dtype=np.float32)
        vectors[:, 0] = 0.01
        for row, text in enumerate(texts):
            for stem in {word[:6] for word in re.findall(r"\w{4,}|\d+", text.lower())}:
                vectors[row, zlib.crc32(stem.encode()) % WIDTH] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
