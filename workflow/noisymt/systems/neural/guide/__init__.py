"""A phrase table that guides a Transformer's search.

A small model drops words and forgets rare ones, and a phrase table does neither. So an output also
pays for how far it is from the table's best word-for-word translation, after Stahlberg et al. 2016.
"""
