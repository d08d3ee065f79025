# Writes survival.tsv, which test_survival.py and test_associations.py compare with:
#   Rscript survival.R
# tcga_breast.tsv.gz is TCGA-BRCA open-access data: PAM50 labels (Berger et al., Cancer Cell
# 2018;33:690) and outcomes (Liu et al., Cell 2018;173:400), from UCSCXenaShiny 2.2.0.
library(survival)
d <- read.delim("tcga_breast.tsv.gz", na.strings = "")
found <- list()
keep <- function(name, values) found[[name]] <<- as.numeric(values)

outcome <- Surv(os_months, os_event) ~ label
keep("log_rank", survdiff(outcome, d)$pvalue)
keep("log_rank_luma_her2", survdiff(outcome, subset(d, label %in% c("LumA", "Her2")))$pvalue)
keep("log_rank_stage_ii_iii", survdiff(outcome, subset(d, stage %in% c("II", "III")))$pvalue)

curves <- survfit(outcome, d, conf.type = "log-log")
at <- summary(curves, times = c(12, 36, 60))
for (name in c("surv", "lower", "upper", "n.risk")) keep(paste0("km_", name), at[[name]])
keep("km_medians", t(summary(curves)$table[, c("median", "0.95LCL", "0.95UCL")]))

d$label <- relevel(factor(d$label), "LumA")
d$stage <- relevel(factor(d$stage), "II")
model <- coxph(Surv(os_months, os_event) ~ label + age + stage, d)
cox <- summary(model)
keep("cox_zph", cox.zph(model, global = FALSE)$table[, "p"])
keep("cox_concordance", cox$concordance[1])
keep("cox", t(cbind(cox$conf.int[, c(1, 3, 4)], cox$coefficients[, 5])))
keep("cox_counts", c(cox$n, cox$nevent))

late <- d$stage %in% c("III", "IV")
lobular <- d$histology == "Infiltrating Lobular Carcinoma"
keep("fisher_late", fisher.test(d$label, late, workspace = 2e7)$p.value)
keep("fisher_lobular", fisher.test(d$label, lobular, workspace = 2e7)$p.value)
keep("fisher_luma_lobular", fisher.test(d$label == "LumA", lobular)$p.value)
keep("fisher_her2_stage", fisher.test(d$label == "Her2", d$stage)$p.value)
keep("kruskal_age", kruskal.test(age ~ label, d)$p.value)

values <- sapply(found, function(x) paste(signif(x, 10), collapse = " "))
writeLines(paste(names(found), values, sep = "\t"), "survival.tsv")
