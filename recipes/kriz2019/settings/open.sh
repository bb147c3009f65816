# shellcheck shell=bash disable=SC2034
# Public data, and a model small enough for a CPU.

# shellcheck source=recipes/corpora.sh
source "$RECIPE/../corpora.sh"

PREPARE=(--train "$pairs" --filter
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

# One model is trained, then continued once with each loss for the same number of updates.
: "${START_UPDATES:=5000}" "${FINAL_UPDATES:=400}"
case $TOOLKIT in
    fairseq)
        # Subwords and tied embeddings learn to copy far sooner than the paper's whole words.
        PREPARE+=(--subwords 3000 --similar 0.9)
        # Many pairs drop whole clauses, which teaches so small a model to stop early. The last updates see none.
        FINAL_SPLIT=similar
        PREPROCESS=(--joined-dictionary)
        TRAIN=(--share-all-embeddings --encoder-embed-dim 256 --decoder-embed-dim 256 --dropout 0.1
            --max-tokens 1000 --save-interval-updates 500 --keep-interval-updates 1)
        SHARED_START=(--max-update "$START_UPDATES" --lr 0.002)
        FINAL=(--max-update "$FINAL_UPDATES" --lr 0.0005)
        ;;
    sockeye*)
        TRAIN=(--shared-vocab --num-words 8000 --max-seq-len 85 --batch-type word --batch-size 1000
            --keep-last-params 1 --num-layers 2 --num-embed 256)
        if [[ $TOOLKIT == sockeye3 ]]; then
            TRAIN+=(--transformer-model-size 256 --transformer-attention-heads 4 --transformer-feed-forward-num-hidden 512)
        else
            TRAIN+=(--encoder rnn --decoder rnn --rnn-num-hidden 256 --rnn-attention-type dot
                --weight-tying --weight-tying-type src_trg_softmax --embed-dropout 0.1)
        fi
        # Sockeye 1.18 saves only at a checkpoint interval, so one must fall on the last update.
        SHARED_START=(--max-updates "$START_UPDATES" --checkpoint-interval $(((START_UPDATES + 4) / 5))
            --initial-learning-rate 0.001)
        FINAL=(--max-updates "$FINAL_UPDATES" --checkpoint-interval "$FINAL_UPDATES" --initial-learning-rate 0.0003)
        ;;
esac
KEEP_CHECKPOINT=last

# On a CPU, about 200 hypotheses at once is quickest.
: "${DECODE_BATCH:=2}" "${TUNING_SENTENCES:=200}"
