# shellcheck shell=bash disable=SC2034
# The paper's values, for a holder of Newsela with a GPU. Set these in the environment:
#   NEWSELA_PAIRS     newsela_articles_20150302.aligned.sents.txt
#   NEWSELA_ARTICLES  the folder of NAME.en.0.txt ... NAME.en.4.txt
#   GLOVE             300-dimensional GloVe vectors
#   WORD2VEC          word2vec vectors for the complexity models (default: GLOVE)
#   PLAIN_TEXT        English text for KenLM and Paragraph Vectors; the paper used Gigaword 5

for name in NEWSELA_PAIRS NEWSELA_ARTICLES GLOVE PLAIN_TEXT; do
    [[ -e ${!name:-} ]] || fail "set $name to an existing path; $RECIPE/settings/paper.sh says what it is"
done
: "${WORD2VEC:=$GLOVE}" "${USE_GPU:=1}"

PREPARE=(--train "$NEWSELA_PAIRS" --articles "$NEWSELA_ARTICLES" --max-length 85)
SARI=xu

WORD_LABELS=(--levels "$WORK"/data/level.{0,1,2,3,4} --vectors "$WORD2VEC")
SCORER_DATA=(--text "$PLAIN_TEXT" --vectors "$WORD2VEC" --scale 0 4
    --ratings "$WORK/data/train.levels" --valid "$WORK/data/valid.levels" --test "$WORK/data/test.levels")

case $TOOLKIT in
    fairseq)
        PREPROCESS=(--thresholdsrc 3 --thresholdtgt 3)
        TRAIN=(--pretrained-embeddings "$GLOVE" --lr 0.001 --batch-size 64)
        FINAL=(--max-epoch 30)
        ;;
    sockeye*)
        TRAIN=(--word-min-count 3 --max-seq-len 85 --batch-type sentence --batch-size 64 --num-layers 2
            --initial-learning-rate 0.001 --checkpoint-interval 1500)
        if [[ $TOOLKIT == sockeye3 ]]; then
            # Sockeye 3 has no LSTM, so this is a transformer of the same depth and width.
            TRAIN+=(--transformer-model-size 256 --transformer-attention-heads 4 --learning-rate-warmup 1000
                --transformer-feed-forward-num-hidden 1024 --transformer-dropout-prepost 0.2)
        else
            TRAIN+=(--encoder rnn --decoder rnn --rnn-num-hidden 256 --rnn-attention-type dot --num-embed 300
                --pretrained-embeddings "$GLOVE" --rnn-dropout-inputs 0.2 --rnn-decoder-hidden-dropout 0.2)
        fi
        FINAL=(--max-num-epochs 30)
        ;;
esac
KEEP_CHECKPOINT=best

DECODE_BATCH=16
TUNING_SENTENCES=1129
