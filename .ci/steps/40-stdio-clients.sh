source .ci/tools.sh
need_node
node --test clients/stdio.test.ts
