// `unchanged-answers` leaves out rewritten fetch answers where they can do no harm.
//
// A rewritten answer gives the follower a record of the sender's new log. If that log has the same
// records below it as the follower's, the follower could have fetched the record from the new
// leader instead. So harm needs two logs that differ both at the answer's offset and below it: four
// records. The sender, the follower and the new leader are three brokers, and the sender must be
// deposed while it runs. If followers reject later epochs, the new leader must hold records from
// before the sender's epoch that the sender lacks, and so leadership must have changed twice.

#pragma once

#include "model/kafka/reduce/reductions.h"

namespace replicheck::kafka {

ReductionInfo UnchangedAnswersInfo();

bool RewrittenAnswersCanHarm(const Config& config);
void NarrowToUnchangedAnswers(Config& config);

}  // namespace replicheck::kafka
