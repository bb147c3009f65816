# shellcheck shell=bash disable=SC2034
# Public data, and a model small enough for a CPU. docs/data.md says how to fill $PLAINLY_DATA.

data=${PLAINLY_DATA:-data}
: "${WORK:=runs/open}"

# The pairs and the plain text behind our published figures have no download; these are their substitutes.
pairs=$data/pairs/train.tsv.gz
[[ -e $pairs ]] || pairs=$data/wikilarge
text=("$data"/text/*.txt.gz)
[[ -e ${text[0]} ]] || text=("$data/wikitext/wiki.train.raw")

PREPARE=(--train "$pairs" --filter --subwords 3000
    --valid "$data"/asset/asset.valid.{orig,simp.0} --test "$data"/asset/asset.test.{orig,simp.0})
VALID_REFERENCES=("$data"/asset/asset.valid.simp.*)
TEST_REFERENCES=("$data"/asset/asset.test.simp.*)
BASELINES=("$data"/system_outputs/{Hybrid,Dress-Ls,DMASS-DCSS})
SARI=easse

: "${VECTORS:=spacy:en_core_web_lg}"
WORD_LABELS=(--ratings "$data/word_levels/lexicon.tsv" --scale 1 6 --vectors "$VECTORS")
cefr=$data/cefr_sp/CEFR-SP_Wikiauto
SCORER_DATA=(--text "${text[@]}" --vectors "$VECTORS"
    --ratings "${cefr}_train.txt" --valid "${cefr}_dev.txt" --test "${cefr}_test.txt" --scale 1 6)

# Subwords and tied embeddings learn to copy far sooner than the paper's whole words.
PREPROCESS=(--joined-dictionary)
TRAIN=(--share-all-embeddings --encoder-embed-dim 256 --decoder-embed-dim 256 --dropout 0.1
    --max-tokens 1000 --save-interval-updates 500 --keep-interval-updates 1)
# One model is trained, then continued once with each loss for the same number of updates.
SHARED_START=(--max-update 6000 --lr 0.002)
FINAL=(--max-update 400 --lr 0.0005)
KEEP_CHECKPOINT=last

DECODE_BATCH=8
TUNING_SENTENCES=200
