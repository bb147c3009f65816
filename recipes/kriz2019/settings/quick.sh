# shellcheck shell=bash disable=SC2034
# A few minutes on a small model-written sample. It checks the whole chain; its scores mean nothing.

sample=$RECIPE/sample
: "${WORK:=runs/quick}" "${BEAM:=12}" "${CLUSTERS:=4}"

PREPARE=(--train "$sample"/train.{complex,simple}
    --valid "$sample"/valid.{complex,simple} --test "$sample"/test.{complex,simple})
SARI=easse

WORD_LABELS=(--levels "$sample"/train.{simple,complex})
SCORER_DATA=(--text "$sample/train.simple" --levels "$sample"/train.{simple,complex} --epochs 3)

PREPROCESS=(--joined-dictionary)
TRAIN=(--share-all-embeddings --encoder-embed-dim 64 --decoder-embed-dim 64 --encoder-layers 1 --decoder-layers 1
    --encoder-hidden-size 64 --decoder-hidden-size 64 --dropout 0.1 --batch-size 32
    --save-interval 10 --validate-interval 10)
SHARED_START=(--max-update 400 --lr 0.01)
FINAL=(--max-update 50 --lr 0.003)
KEEP_CHECKPOINT=last

DECODE_BATCH=16
TUNING_SENTENCES=16
