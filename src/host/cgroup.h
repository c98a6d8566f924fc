/* The limits that Linux control groups put on a process, as in a container or a Slurm job. */
#ifndef I4_HOST_CGROUP_H
#define I4_HOST_CGROUP_H

/* Infinite where there is no limit. */
struct i4_cgroup_limits {
    double cores;
    double bytes;
};

/* `membership` is a file such as /proc/self/cgroup, and `mount` a folder such as /sys/fs/cgroup. */
struct i4_cgroup_limits i4_cgroup_limits(const char *membership, const char *mount);

#endif
