"""All that skviz says goes through here, so that it can be said in another language.

| Where                   | Write                                  |
|-------------------------|----------------------------------------|
| Python, templates, JS   | `tr("{0} holds {1:dump/dumps}", a, b)` |
| a constant              | `msg("Scopes")`, and `tr` on its use   |
| with links to nodes     | `sentence("{0:node} hangs", index)`    |
| a sentence for a code   | a line in the nearest `sentences.py`   |

`phrases.py` lists the placeholders. A message is a whole sentence or label, since word order
differs between languages. JSON keys, ids, flags and the compilers' codes are never messages.
"""

from skviz.text.language import msg
from skviz.text.phrases import sentence, tr

__all__ = ["msg", "sentence", "tr"]
