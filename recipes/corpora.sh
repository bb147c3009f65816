# shellcheck shell=bash disable=SC2034
# Where the public corpora are. docs/data.md says how to fill the folder.

data=${PLAINLY_DATA:-data}

# The pairs and the plain text behind our published figures have no download; these are their substitutes.
pairs=$data/pairs/train.tsv.gz
[[ -e $pairs ]] || pairs=$data/wikilarge
text=("$data"/text/*.txt.gz)
[[ -e ${text[0]} ]] || text=("$data/wikitext/wiki.train.raw")
