"""How hard a word or a sentence is, from 0 (easy) to 4 (hard)."""
