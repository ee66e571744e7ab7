#include <algorithm>
#include <cstdio>
#include <vector>

struct Job {
    int first, last, pay;
};

int main() {
    int n;
    scanf("%d", &n);
    std::vector<Job> jobs(n);
    for (Job &job : jobs) scanf("%d %d %d", &job.first, &job.last, &job.pay);
    std::sort(jobs.begin(), jobs.end(), [](Job a, Job b) { return a.last < b.last; });
    // By the end of days[i], the most that can be earned is best[i].
    std::vector<int> days = {-1};
    std::vector<long long> best = {0};
    for (Job job : jobs) {
        int before = std::lower_bound(days.begin(), days.end(), job.first) - days.begin() - 1;
        best.push_back(std::max(best.back(), best[before] + job.pay));
        days.push_back(job.last);
    }
    printf("%lld\n", best.back());
}
