# shellcheck shell=bash disable=SC2034
# A few minutes on a small model-written sample. It checks the whole chain; its scores mean nothing.

sample=$RECIPE/sample
: "${BEAM:=12}" "${CLUSTERS:=4}"

PREPARE=(--train "$sample"/train.{complex,simple}
    --valid "$sample"/valid.{complex,simple} --test "$sample"/test.{complex,simple})
SARI=easse

WORD_LABELS=(--levels "$sample"/train.{simple,complex})
SCORER_DATA=(--text "$sample/train.simple" --levels "$sample"/train.{simple,complex} --epochs 3)

case $TOOLKIT in
    fairseq)
        PREPROCESS=(--joined-dictionary)
        TRAIN=(--share-all-embeddings --encoder-embed-dim 64 --decoder-embed-dim 64 --encoder-layers 1 --decoder-layers 1
            --encoder-hidden-size 64 --decoder-hidden-size 64 --dropout 0.1 --batch-size 32
            --save-interval 10 --validate-interval 10)
        SHARED_START=(--max-update 400 --lr 0.01)
        FINAL=(--max-update 50 --lr 0.003)
        ;;
    sockeye*)
        TRAIN=(--shared-vocab --max-seq-len 20 --no-bucketing --batch-type sentence --batch-size 32
            --checkpoint-interval 50 --num-layers 1 --num-embed 64)
        if [[ $TOOLKIT == sockeye3 ]]; then
            TRAIN+=(--transformer-model-size 64 --transformer-attention-heads 2 --transformer-feed-forward-num-hidden 64)
        else
            TRAIN+=(--encoder rnn --decoder rnn --rnn-num-hidden 64 --rnn-attention-type dot)
        fi
        SHARED_START=(--max-updates 400 --initial-learning-rate 0.005)
        FINAL=(--max-updates 50 --initial-learning-rate 0.002)
        ;;
esac
KEEP_CHECKPOINT=last

DECODE_BATCH=16
TUNING_SENTENCES=16
