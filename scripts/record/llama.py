"""llama.cpp's tokenizer, through the libllama at `LLAMA_LIBRARY`."""

import ctypes
import os
from ctypes import c_bool, c_char_p, c_int32, c_void_p


class ModelParams(ctypes.Structure):
    """`llama_model_params` of build 9222, of which only `vocab_only` matters here."""

    _fields_ = [("before", c_void_p * 8), ("vocab_only", c_bool), ("after", c_bool * 7)]


library = ctypes.CDLL(os.environ["LLAMA_LIBRARY"])
for name, result, *arguments in [
    ("llama_model_default_params", ModelParams),
    ("llama_model_load_from_file", c_void_p, c_char_p, ModelParams),
    ("llama_model_get_vocab", c_void_p, c_void_p),
    ("llama_tokenize", c_int32, c_void_p, c_char_p, c_int32, c_void_p, c_int32, c_bool, c_bool),
]:
    function = getattr(library, name)
    function.restype, function.argtypes = result, arguments

silence = ctypes.CFUNCTYPE(None, c_int32, c_char_p, c_void_p)(lambda *_: None)
library.llama_log_set(silence, None)


class Llama:
    def __init__(self, path: str):
        params = library.llama_model_default_params()
        params.vocab_only = True
        model = library.llama_model_load_from_file(path.encode(), params)
        if not model:
            raise ValueError(f"llama.cpp refuses {path}")
        self.vocab = library.llama_model_get_vocab(model)

    def encode(self, text: str, special: bool) -> list[int]:
        """With `special`, the start and end tokens are added, and control tokens in the text are recognised."""
        data = text.encode()
        ids = (c_int32 * (8 * len(data) + 16))()
        return ids[: library.llama_tokenize(self.vocab, data, len(data), ids, len(ids), special, special)]
